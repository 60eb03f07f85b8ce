; Blind kernels that go through their data in order.
.macro run.triad item
    .scalar at, from_a, from_b, to
    .vector xs[2], ys[2]
    vlen 4 * lanes
next:
    mul at, item, 256
    fma from_a, at, 4, a
    fma from_b, at, 4, b
    .rept 2, i
        vload.f32 xs[i], [from_a + 512 * i]
        vload.f32 ys[i], [from_b + 512 * i]
    .end
    add item, item, warps
    fma to, at, 4, out
    .rept 2, i
        vfma.f32 xs[i], ys[i], 3, xs[i]
        vstore.f32 [to + 512 * i], xs[i]
    .end
    blt item, items, next
.end

.macro run.stencil item
    .scalar from, to
    .vector near[10]
next:
    place from, item, 64, a + 4096
    .rept 5, n
        .rept 2, i
            vload.f32 near[5 * i + n], [from + 128 * i + (n == 4 ? 0 : (n % 2 * 2 - 1) * (n < 2 ? 4 : 4096))]
        .end
    .end
    place to, item, 64, out
    add item, item, warps
    .rept 3, n
        .rept 2, i
            vadd.f32 near[5 * i], near[5 * i], near[5 * i + n + 1]
        .end
    .end
    .rept 2, i
        vfma.f32 near[5 * i], near[5 * i + 4], -4, near[5 * i]
    .end
    .rept 2, i
        vstore.f32 [to + 128 * i], near[5 * i]
    .end
    blt item, items, next
.end

.shared tile, 4 * 32 * 33

.macro run.transpose item
    .scalar warp, row, column, from, to, put, take
    .vector words[2]
    id.group item
    id.thread warp
    fma put, warp, 4 * 33, tile
    fma take, warp, 4, tile
next:
    and row, item, -32
    and column, item, 31
    add from, row, warp
    shl column, column, 5
    fma from, from, 1024, column
    fma from, from, 4, a
    .rept 2, i
        vload.u32 words[i], [from + i * 16 * 4096]
    .end
    add to, column, warp
    add item, item, groups
    fma to, to, items, row
    fma to, to, 4, out
    .rept 2, i
        vstore.u32 [put + i * 16 * 4 * 33], words[i]
    .end
    barrier
    .rept 2, i
        vload.strided.u32 words[i], [take + 64 * i], 4 * 33
    .end
    .rept 2, i
        vstore.u32 [to + i * 64 * items], words[i]
    .end
    barrier
    blt item, items, next
.end

.macro run.scan item
    .scalar from, to
    .vector lane, last, source[5], sums[4], before[4]
    .flag inside
    viota.i32 lane, 0, 1
    vmov.i32 last, lanes - 1
    .rept 5, level
        viota.i32 source[level], lanes - (1 << level), 1
        vand.i32 source[level], source[level], lanes - 1
    .end
next:
    place from, item, 128, a
    .rept 4, i
        vload.u32 sums[i], [from + 128 * i]
    .end
    .rept 5, level
        .rept 4, i
            vshuffle.u32 before[i], sums[i], source[level]
        .end
        vcmp.ge.i32 inside, lane, 1 << level
        .rept 4, i
            vmerge.u32 before[i], inside, before[i], 0
            vfma.u32 sums[i], before[i], 1, sums[i]
        .end
    .end
    place to, item, 128, out
    .rept 3, i
        vshuffle.u32 before[i], sums[i], last
    .end
    vstore.u32 [to], sums[0]
    .rept 3, i
        vadd.u32 sums[i + 1], sums[i + 1], before[i]
        vstore.u32 [to + 128 * (i + 1)], sums[i + 1]
        .if i < 2
            vadd.u32 before[i + 1], before[i + 1], before[i]
        .end
    .end
    add item, item, warps
    blt item, items, next
.end

.macro run.matrix_vector item
    .scalar from[8], to
    .vector lane, sum, other, xs[8], row[8], partner[5]
    .flag first_lane
    flag.first first_lane, 1
    viota.i32 lane, 0, 1
    .rept 5, level
        vxor.i32 partner[level], lane, lanes / 2 >> level
    .end
    .rept 8, i
        vload.f32 xs[i], [b + 128 * i]
    .end
next:
    shl to, item, 8
    .rept 8, i
        add from[i], to, lanes * i
    .end
    .rept 8, i
        fma from[i], from[i], 4, a
    .end
    .rept 8, i
        vload.f32 row[i], [from[i]]
    .end
    vfma.f32 sum, row[0], xs[0], 0
    .rept 7, i
        vfma.f32 sum, row[i + 1], xs[i + 1], sum
    .end
    .rept 5, level
        vshuffle.f32 other, sum, partner[level]
        vadd.f32 sum, sum, other
    .end
    fma to, item, 4, out
    add item, item, warps
    vstore.f32 [to], sum if first_lane
    blt item, items, next
.end
