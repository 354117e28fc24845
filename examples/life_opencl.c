// An OpenCL kernel that keeps its board on the device. tilelife times only life_advance, so the
// copies and the compilation stay out of the figures.
//
//     cc -O2 -shared -fPIC life_opencl.c -lOpenCL -o liblife_opencl.so
//     tilelife verify --lib liblife_opencl.so --threads 1
//     tilelife bench --lib liblife_opencl.so --threads 1

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static const char* source =
    "kernel void life(global const uchar* in, global uchar* out, long width, long height) {"
    "  long x = get_global_id(0), y = get_global_id(1);"
    "  if (x >= width) return;"
    "  int nine = 0;"
    "  for (long j = max(y - 1, 0L); j <= min(y + 1, height - 1); ++j)"
    "    for (long i = max(x - 1, 0L); i <= min(x + 1, width - 1); ++i) nine += in[j * width + i];"
    "  out[y * width + x] = nine == 3 || (nine == 4 && in[y * width + x]);"
    "}";

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;

struct board {
  cl_mem now;
  cl_mem next;
  cl_long width;
  cl_long height;
};

static void require(cl_int status, const char* action) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL cannot %s: error %d\n", action, status);
  abort();
}

static void open_device(void) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  require(clGetPlatformIDs(1, &platform, NULL), "find a device");
  require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  require(status, "open the device");
  queue = clCreateCommandQueue(context, device, 0, &status);
  require(status, "make a queue");
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  require(clBuildProgram(program, 1, &device, "", NULL, NULL), "build the kernel");
  kernel = clCreateKernel(program, "life", &status);
  require(status, "load the kernel");
}

void* life_setup(const uint8_t* cells, size_t width, size_t height) {
  if (kernel == NULL) open_device();
  struct board* board = malloc(sizeof *board);
  if (board == NULL) return NULL;
  const size_t size = width * height;
  board->now = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
  board->next = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
  board->width = (cl_long)width;
  board->height = (cl_long)height;
  require(clEnqueueWriteBuffer(queue, board->now, CL_TRUE, 0, size, cells, 0, NULL, NULL),
          "take the board");
  return board;
}

void life_advance(void* handle, uint64_t generations) {
  struct board* board = handle;
  const size_t group[] = {64, 1};
  const size_t range[] = {((size_t)board->width + 63) / 64 * 64, (size_t)board->height};
  clSetKernelArg(kernel, 2, sizeof board->width, &board->width);
  clSetKernelArg(kernel, 3, sizeof board->height, &board->height);
  for (; generations > 0; --generations) {
    cl_mem now = board->now;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &now);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &board->next);
    require(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, range, group, 0, NULL, NULL), "step");
    board->now = board->next;
    board->next = now;
  }
  require(clFinish(queue), "finish");
}

void life_read(void* handle, uint8_t* cells) {
  const struct board* board = handle;
  const size_t size = (size_t)(board->width * board->height);
  require(clEnqueueReadBuffer(queue, board->now, CL_TRUE, 0, size, cells, 0, NULL, NULL),
          "return the board");
}

void life_free(void* handle) {
  struct board* board = handle;
  clReleaseMemObject(board->now);
  clReleaseMemObject(board->next);
  free(board);
}
