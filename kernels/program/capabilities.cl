/* A use of each extension and feature. The prelude defines USE_ and one name. These are built, not run. */
#define USE(...) kernel void use(__VA_ARGS__)

/* clang-format off */
#if defined(USE_cl_khr_fp16)
USE(global half4 *h) { h[0] = fma(h[1], h[2], (half)0.5f); }
#elif defined(USE_cl_khr_fp64) || defined(USE___opencl_c_fp64)
USE(global double2 *d) { d[0] = sqrt(d[1]) * 0.1; }
#elif defined(USE_cles_khr_int64) || defined(USE___opencl_c_int64)
USE(global long2 *n) { n[0] = mul_hi(n[1], n[2]); }
#elif defined(USE_cl_khr_byte_addressable_store)
USE(global char *c) { c[1] = c[2]; }

#elif defined(USE_cl_khr_global_int32_base_atomics)
USE(global int *n) { n[1] = atom_add(n, 2) + atom_cmpxchg(n, 1, 3); }
#elif defined(USE_cl_khr_global_int32_extended_atomics)
USE(global int *n) { n[1] = atom_min(n, 2) + atom_xor(n, 1); }
#elif defined(USE_cl_khr_local_int32_base_atomics)
USE(global int *out, local int *n) { *out = atom_add(n, 2) + atom_cmpxchg(n, 1, 3); }
#elif defined(USE_cl_khr_local_int32_extended_atomics)
USE(global int *out, local int *n) { *out = atom_min(n, 2) + atom_xor(n, 1); }
#elif defined(USE_cl_khr_int64_base_atomics)
USE(global long *n, local long *m) { n[1] = atom_add(n, 2L) + atom_cmpxchg(m, 1L, 3L); }
#elif defined(USE_cl_khr_int64_extended_atomics)
USE(global long *n, local long *m) { n[1] = atom_min(n, 2L) + atom_xor(m, 1L); }
#elif defined(USE___opencl_c_atomic_order_acq_rel)
USE(global atomic_int *n) { atomic_fetch_add_explicit(n, 1, memory_order_acq_rel, memory_scope_work_group); }
#elif defined(USE___opencl_c_atomic_order_seq_cst)
USE(global atomic_int *n) { atomic_fetch_add_explicit(n, 1, memory_order_seq_cst, memory_scope_work_group); }
#elif defined(USE___opencl_c_atomic_scope_device)
USE(global atomic_int *n) { atomic_fetch_add_explicit(n, 1, memory_order_relaxed, memory_scope_device); }
#elif defined(USE___opencl_c_atomic_scope_all_devices)
USE(global atomic_int *n) { atomic_fetch_add_explicit(n, 1, memory_order_relaxed, memory_scope_all_svm_devices); }

#elif defined(USE___opencl_c_images)
USE(read_only image2d_t in, write_only image2d_t out) { write_imagef(out, (int2)0, read_imagef(in, (int2)0)); }
#elif defined(USE_cl_khr_3d_image_writes) || defined(USE___opencl_c_3d_image_writes)
USE(write_only image3d_t out) { write_imagef(out, (int4)0, (float4)1); }
#elif defined(USE___opencl_c_read_write_images)
USE(read_write image2d_t both) { write_imagef(both, (int2)0, read_imagef(both, (int2)1)); }
#elif defined(USE_cl_khr_depth_images)
USE(read_only image2d_depth_t in, global float *out) { *out = read_imagef(in, (int2)0); }
#elif defined(USE_cl_khr_mipmap_image)
USE(read_only image2d_t in, global int *out) { *out = get_image_num_mip_levels(in); }
#elif defined(USE_cl_khr_mipmap_image_writes)
USE(write_only image2d_t out) { write_imagef(out, (int2)0, 1, (float4)1); }
#elif defined(USE_cl_khr_gl_msaa_sharing)
USE(read_only image2d_msaa_t in, global int *out) { *out = get_image_num_samples(in); }

#elif defined(USE___opencl_c_generic_address_space)
int first(const int *anywhere) { return *anywhere; }
USE(global int *n, local int *m) { n[1] = first(n) + first(m) + (to_global((int *)n) != 0); }
#elif defined(USE___opencl_c_program_scope_global_variables)
global int launches = 3;
USE(global int *n) { *n = launches++; }
#elif defined(USE___opencl_c_pipes)
USE(read_only pipe int in, write_only pipe int out) { int n; if (!read_pipe(in, &n)) write_pipe(out, &n); }
#elif defined(USE___opencl_c_device_enqueue)
USE(global int *n) { enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *n = 1; }); }
#elif defined(USE___opencl_c_work_group_collective_functions)
USE(global int *n) { n[0] = work_group_reduce_add(n[1]) + work_group_broadcast(n[2], 0); }

#elif defined(USE_cl_khr_subgroups) || defined(USE___opencl_c_subgroups)
USE(global int *n) { n[get_sub_group_local_id()] = sub_group_reduce_add(n[1]); }
#elif defined(USE_cl_khr_subgroup_extended_types)
USE(global char4 *c) { c[0] = sub_group_broadcast(c[1], 0) + sub_group_reduce_max(c[2].x); }
#elif defined(USE_cl_khr_subgroup_non_uniform_vote)
USE(global int *n) { n[0] = sub_group_elect() + sub_group_non_uniform_all_equal(n[1]); }
#elif defined(USE_cl_khr_subgroup_ballot)
USE(global uint *n) { n[0] = sub_group_ballot_bit_count(sub_group_ballot(n[1])); }
#elif defined(USE_cl_khr_subgroup_non_uniform_arithmetic)
USE(global int *n) { n[0] = sub_group_non_uniform_reduce_mul(n[1]); }
#elif defined(USE_cl_khr_subgroup_shuffle)
USE(global int *n) { n[0] = sub_group_shuffle(n[1], 0) + sub_group_shuffle_xor(n[2], 1); }
#elif defined(USE_cl_khr_subgroup_shuffle_relative)
USE(global int *n) { n[0] = sub_group_shuffle_up(n[1], 1) + sub_group_shuffle_down(n[2], 1); }
#elif defined(USE_cl_khr_subgroup_clustered_reduce)
USE(global int *n) { n[0] = sub_group_clustered_reduce_add(n[1], 1); }
#elif defined(USE_cl_khr_subgroup_rotate)
USE(global int *n) { n[0] = sub_group_rotate(n[1], 1); }
#elif defined(USE_cl_intel_subgroups)
USE(global uint *n) { n[0] = intel_sub_group_shuffle(n[1], 0) + intel_sub_group_block_read(n); }
#elif defined(USE_cl_intel_subgroups_char)
USE(global uchar *n) { n[0] = intel_sub_group_block_read_uc(n); }
#elif defined(USE_cl_intel_subgroups_short)
USE(global ushort *n) { n[0] = intel_sub_group_block_read_us(n); }
#elif defined(USE_cl_intel_subgroups_long)
USE(global ulong *n) { n[0] = intel_sub_group_block_read_ul(n); }

#elif defined(USE_cl_khr_extended_bit_ops)
USE(global uint *n) { n[0] = bit_reverse(bitfield_insert(n[1], n[2], 4, 8)); }
#elif defined(USE_cl_khr_integer_dot_product) || defined(USE___opencl_c_integer_dot_product_input_4x8bit_packed)
USE(global uint *n) { n[0] = dot_4x8packed_uu_uint(n[1], n[2]); }
#elif defined(USE___opencl_c_integer_dot_product_input_4x8bit)
USE(global uint *n) { n[0] = dot(as_uchar4(n[1]), as_uchar4(n[2])); }
#elif defined(USE_cl_khr_extended_async_copies)
USE(global int *n, local int *m) { event_t e = async_work_group_copy_2D2D(m, 0, n, 0, 4, 2, 2, 4, 2, 0); wait_group_events(1, &e); }
#elif defined(USE_cl_khr_work_group_uniform_arithmetic)
USE(global int *n) { n[0] = work_group_reduce_xor(n[1]); }
#elif defined(USE___opencl_c_kernel_clock_scope_device)
USE(global uint2 *n) { *n = clock_read_hilo_device(); }
#elif defined(USE___opencl_c_kernel_clock_scope_work_group)
USE(global uint2 *n) { *n = clock_read_hilo_work_group(); }
#elif defined(USE___opencl_c_kernel_clock_scope_sub_group)
USE(global uint2 *n) { *n = clock_read_hilo_sub_group(); }
#endif
/* clang-format on */
