/*
 * The prelude defines QUERIES, the calls that this type of image has, and ORDERS and TYPES, lists of CLK_
 * names. Their values are the compiler's own, so the expected ones come from here too.
 */
constant int orders[] = { ORDERS };
constant int types[] = { TYPES };

kernel void query(read_only IMAGE image, uint order, uint type, global int *out)
{
    const int answers[] = { orders[order], get_image_channel_order(image), types[type],
                            get_image_channel_data_type(image), QUERIES };
    for (size_t i = 0; i < sizeof answers / sizeof answers[0]; i++)
        out[i] = answers[i];
}
