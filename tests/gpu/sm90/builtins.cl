// The functions of OpenCL C that step.cl calls, which a driver would supply.

#define BUILTIN __attribute__((overloadable, always_inline))

BUILTIN size_t get_local_id(uint dimension) { return __nvvm_read_ptx_sreg_tid_x(); }
BUILTIN size_t get_group_id(uint dimension) { return __nvvm_read_ptx_sreg_ctaid_x(); }
BUILTIN void barrier(cl_mem_fence_flags flags) { __syncthreads(); }
BUILTIN uint min(uint a, uint b) { return a < b ? a : b; }
