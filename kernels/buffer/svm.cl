struct node {
    global struct node *next;
    uint value, sum;
};

/* Follows pointers that the host made, and leaves one for the host to follow. */
kernel void follow(global struct node *heads, uint steps)
{
    global struct node *head = &heads[get_global_id(0)], *node = head;
    uint sum = 0;
    for (uint step = 0; step < steps; step++) {
        node = node->next;
        sum += node->value;
    }
    head->sum = sum;
    head->next = node;
}
