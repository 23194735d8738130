/* The prelude defines SAMPLER, which the compiler rather than the runtime must turn into a sampler. */
constant sampler_t sampler = SAMPLER;

kernel void sample_f(read_only IMAGE image, global const float4 *places, uint count, global float4 *colors)
{
    size_t n = get_global_id(0);
    if (n < count)
        colors[n] = read_imagef(image, sampler, AT(places[n]));
}
