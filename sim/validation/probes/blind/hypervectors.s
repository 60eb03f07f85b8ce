; Blind kernels on binary hypervectors of 1,024 bits, a word in each lane.
.macro run.record_encoding item
    .scalar from, to, feature
    .vector lane, levels, which, at, carry, further, keys[2], bound[2], planes[5]
    viota.i32 lane, 0, 1
next:
    place from, item, lanes, a
    vload.u32 levels, [from]
    place to, item, lanes, out
    add item, item, warps
    .rept 5, i
        vmul.u32 planes[i], lane, 0
    .end
    mov feature, 0
    mov from, b
    vand.u32 levels, levels, 63
    vadd.u32 levels, levels, 32
next_pair:
    vmov.u32 which, feature
    vload.u32 keys[0], [from]
    .rept 2, i
        vshuffle.u32 at, levels, which
        .if i == 0
            vload.u32 keys[1], [from + 128]
        .else
            vxor.u32 bound[0], bound[0], keys[0]
        .end
        vfma.u32 at, at, lanes, lane
        vmul.u32 at, at, 1
        vgather.u32 bound[i], [b], at
        .if i == 0
            vadd.u32 which, which, 1
        .end
    .end
    add from, from, 256
    add feature, feature, 2
    vxor.u32 bound[1], bound[1], keys[1]
    vlogic.u32 carry, bound[0], bound[1], planes[0], 0xe8
    vlogic.u32 planes[0], bound[0], bound[1], planes[0], 0x96
    vlogic.u32 further, planes[2], planes[1], carry, 0x80
    vlogic.u32 planes[2], planes[2], planes[1], carry, 0x78
    vxor.u32 planes[1], planes[1], carry
    vlogic.u32 planes[4], planes[4], planes[3], further, 0x78
    vxor.u32 planes[3], planes[3], further
    blt feature, 32, next_pair
    vstore.u32 [to], planes[4]
    blt item, items, next
.end

.shared counters, 16384

.macro run.class_training item
    .scalar mine, from, label
    .vector lane, bits, ones[4], sums[8]
    viota.i32 lane, 0, 1
    id.thread mine
    shl mine, mine, 7
    .rept 8, i
        vstore.u32 [counters + mine + 2048 * i], 0
    .end
    barrier
next:
    fma from, item, 4, b
    load.u32 label, [from]
    place from, item, lanes, a
    vload.u32 bits, [from]
    add item, item, warps
    and label, label, 3
    fma label, label, 4096, counters
    .rept 34, i
        .if i < 32
            vshr.u32 ones[i % 4], bits, i
        .end
        .if i > 0 && i < 33
            vand.u32 ones[(i - 1) % 4], ones[(i - 1) % 4], 1
        .end
        .if i > 1
            vatom.add.u32 _, [label + 128 * (i - 2)], lane, ones[(i - 2) % 4]
        .end
    .end
    blt item, items, next
    barrier
    .rept 8, i
        vload.u32 sums[i], [counters + mine + 2048 * i]
    .end
    .rept 8, i
        vatom.add.u32 _, [out + mine + 2048 * i], lane, sums[i]
    .end
.end

.shared values, 4096

.macro run.unbind_and_match item
    .scalar from, to, step, at
    .vector query, nearest, keys[4], stored[4]
    id.thread at
    shl at, at, 7
    .rept 2, i
        vload.u32 stored[i], [b + 4096 + at + 2048 * i]
    .end
    .rept 2, i
        vstore.u32 [values + at + 2048 * i], stored[i]
    .end
    barrier
next:
    place from, item, lanes, a
    place to, item, lanes, out
    add item, item, warps
    vmov.u32 nearest, 1024
    mov step, 0
    mov at, values
    vload.u32 query, [from]
    mov from, b
next_four:
    .rept 4, i
        vload.u32 keys[i], [from + 128 * i]
    .end
    add step, step, 1
    .rept 4, i
        vload.u32 stored[i], [at + 128 * i]
    .end
    add from, from, 512
    add at, at, 512
    .rept 4, i
        vlogic.u32 keys[i], keys[i], stored[i], query, 0x96
    .end
    .rept 4, i
        vpopcount.u32 keys[i], keys[i]
    .end
    .rept 4, i
        vmin.u32 nearest, nearest, keys[i]
    .end
    bne step, 8, next_four
    vstore.u32 [to], nearest
    blt item, items, next
.end
