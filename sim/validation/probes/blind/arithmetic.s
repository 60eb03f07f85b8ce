; Blind kernels that mostly compute.
.shared centres, 1024

.macro run.nearest_centre item
    .scalar from, at, centre[8]
    .vector xs[8], gaps[8], sum, least
    id.thread at
    shl at, at, 7
    bge at, 1024, staged
    vload.f32 sum, [b + at]
    vstore.f32 [centres + at], sum
staged:
    barrier
next:
    place from, item, 256, a
    .rept 8, i
        vload.f32 xs[i], [from + 128 * i]
    .end
    vmov.f32 least, 1e9
    mov at, centres
    mov from, 0
next_centre:
    add from, from, 8
    .rept 8, i
        load.f32 centre[i], [at + 4 * i]
    .end
    add at, at, 32
    vsub.f32 gaps[0], xs[0], centre[0]
    .rept 8, i
        .if i < 7
            vsub.f32 gaps[i + 1], xs[i + 1], centre[i + 1]
        .end
        .if i == 0
            vmul.f32 sum, gaps[0], gaps[0]
        .else
            vfma.f32 sum, gaps[i], gaps[i], sum
        .end
    .end
    vmin.f32 least, least, sum
    blt from, 256, next_centre
    place at, item, lanes, out
    add item, item, warps
    vstore.f32 [at], least
    blt item, items, next
.end

.macro run.hash_chain item
    .scalar from, to, round
    .vector x, shifted, ones, counts[4]
next:
    place from, item, lanes, a
    vload.u32 x, [from]
    place to, item, lanes, out
    add item, item, warps
    mov round, 0
    vmov.u32 ones, 0
next_round:
    add round, round, 1
    .rept 4, i
        vfma.u32 x, x, 747796405, 2891336453
        .if i == 3
            vadd3.u32 ones, ones, counts[0], counts[1]
        .end
        vshr.u32 shifted, x, 15
        vxor.u32 x, x, shifted
        vpopcount.u32 counts[i], x
    .end
    vadd3.u32 ones, ones, counts[2], counts[3]
    bne round, 16, next_round
    vstore.u32 [to], ones
    blt item, items, next
.end
