// The windows of a convolution, as `model::Windows` describes them.

// Tap t of window w lies at origin + w * stride + t * step. What is outside 0..size is zero.
// The step is also given in whole strides and a remainder that is not negative.
typedef struct {
    long size, taps, windows, origin, stride, step, step_strides, step_remainder;
} Axis;

typedef struct {
    long images, channels;
    Axis down, across;
} Windows;

#define WINDOWS_PARAMETERS long image_count, long channel_count, Axis down_axis, Axis across_axis
#define THESE_WINDOWS \
    { image_count, channel_count, down_axis, across_axis }

// Where the planes of a tensor lie, each in one piece. Columns have a plane for each tap of each channel.
typedef struct {
    long offset, image_stride, plane_stride;
} Planes;

INLINE long plane_start(Planes planes, long image, long plane) {
    return planes.offset + image * planes.image_stride + plane * planes.plane_stride;
}

INLINE long tap_place(Axis axis, long window, long tap) {
    return axis.origin + window * axis.stride + tap * axis.step;
}

INLINE bool is_inside(Axis axis, long place) { return (ulong)place < (ulong)axis.size; }

// A distance along an axis: whole strides, rounded down, and the rest.
typedef struct {
    long strides, rest;
} Distance;

INLINE Distance in_strides(Axis axis, long length) {
    Distance distance = {length / axis.stride, 0};
    distance.rest = length - distance.strides * axis.stride;
    if (distance.rest < 0) distance.strides--, distance.rest += axis.stride;
    return distance;
}

// A place is under a tap of window `strides` if its distance from that tap of window 0 has no rest.
// This gives its distance from the next tap, without dividing.
INLINE Distance from_next_tap(Axis axis, Distance distance) {
    distance.strides -= axis.step_strides, distance.rest -= axis.step_remainder;
    if (distance.rest < 0) distance.strides--, distance.rest += axis.stride;
    return distance;
}

INLINE bool is_under_tap(Axis axis, Distance distance) {
    return distance.rest == 0 && (ulong)distance.strides < (ulong)axis.windows;
}

// One of the windows of all images, counted row by row.
typedef struct {
    long image, in_plane, row, column;
} Window;

INLINE Window window_at(Windows all, long index) {
    long area = all.down.windows * all.across.windows, image = index / area, in_plane = index - image * area;
    long row = in_plane / all.across.windows;
    Window one = {image, in_plane, row, in_plane - row * all.across.windows};
    return one;
}
