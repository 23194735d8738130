/* Bilinear scaling and warping of RGBA images. `border` is the mode and the constant. */

float4 pixel_at(global const uchar4 *image, int2 size, int2 border, int2 at)
{
    int x = inside(at.x, size.x, border.x), y = inside(at.y, size.y, border.x);
    return x < 0 || y < 0 ? (float4)border.y : convert_float4(image[y * size.x + x]);
}

float4 blend(float4 a, float4 b, float share)
{
    return a + (b - a) * share;
}

uchar4 interpolate(global const uchar4 *image, int2 size, int2 border, float2 point)
{
    float2 corner = floor(point), share = point - corner;
    int2 at = convert_int2(corner);
    float4 upper =
        blend(pixel_at(image, size, border, at), pixel_at(image, size, border, at + (int2)(1, 0)), share.x);
    float4 lower = blend(pixel_at(image, size, border, at + (int2)(0, 1)),
                         pixel_at(image, size, border, at + 1), share.x);
    return convert_uchar4_sat_rte(blend(upper, lower, share.y));
}

kernel void vision_scale(PASS, global uchar4 *out, global const uchar4 *in, int images, int2 out_size,
                         int2 in_size, int2 border, float2 ratio)
{
    int3 at = place_of(ITEM_ID, out_size);
    if (at.z < images)
        out[ITEM_ID] = interpolate(in + at.z * in_size.y * in_size.x, in_size, border,
                                   (convert_float2(at.xy) + 0.5f) * ratio - 0.5f);
}

/* `matrix` holds the source's (x, y) for one step across, for one step down, and at the origin. */
kernel void vision_warp(PASS, global uchar4 *out, global const uchar4 *in, int images, int2 out_size,
                        int2 in_size, int2 border, float8 matrix)
{
    int3 at = place_of(ITEM_ID, out_size);
    float2 point = (float)at.x * matrix.s01 + (float)at.y * matrix.s23 + matrix.s45;
    if (at.z < images)
        out[ITEM_ID] = interpolate(in + at.z * in_size.y * in_size.x, in_size, border, point);
}
