; Blind kernels whose data chooses their addresses.

; The card's compiler leaves the last row until the others have come.
.macro run.embedding item
    .scalar from, to
    .vector lane, eighth, rows, sum, which[8], at[8], words[8]
    viota.i32 lane, 0, 1
    vand.i32 eighth, lane, 7
    .rept 8, i
        vmov.i32 which[i], i
    .end
next:
    place from, item, 8, a
    vgather.u32 rows, [from], eighth
    .rept 7, i
        vshuffle.u32 at[i], rows, which[i]
    .end
    .rept 7, i
        vfma.u32 at[i], at[i], lanes, lane
    .end
    .rept 7, i
        vmul.u32 at[i], at[i], 1
    .end
    .rept 7, i
        vgather.u32 words[i], [b], at[i]
    .end
    vshuffle.u32 at[7], rows, which[7]
    vadd3.u32 sum, words[0], words[1], words[2]
    vadd3.u32 sum, sum, words[3], words[4]
    vadd3.u32 sum, sum, words[5], words[6]
    vfma.u32 at[7], at[7], lanes, lane
    vmul.u32 at[7], at[7], 1
    vgather.u32 words[7], [b], at[7]
    place to, item, lanes, out
    add item, item, warps
    vadd.u32 sum, sum, words[7]
    vstore.u32 [to], sum
    blt item, items, next
.end

.macro run.histogram item
    .scalar from
    .vector values[4], bins[4]
next:
    place from, item, 128, a
    .rept 4, i
        vload.u32 values[i], [from + 128 * i]
    .end
    add item, item, warps
    .rept 4, i
        vmul.u32 bins[i], values[i], 1
    .end
    .rept 4, i
        vand.u32 bins[i], bins[i], 2047
    .end
    .rept 4, i
        vatom.add.u32 _, [out], bins[i], values[i]
    .end
    blt item, items, next
.end

.macro run.tree_walk item
    .scalar from, to
    .vector keys, key, node, at, word
next:
    vmov.u32 node, 1
    place from, item, lanes, a
    vload.u32 keys, [from]
    .rept 14, level
        vmul.u32 at, node, 1
        vgather.u32 word, [b], at
        vshr.u32 key, keys, level
        vmul.u32 node, node, 2
        vxor.u32 word, word, key
        vlogic.u32 node, node, word, 1, 0xf8
    .end
    place to, item, lanes, out
    add item, item, warps
    vstore.u32 [to], node
    blt item, items, next
.end

.shared keys, 4096

.macro run.sort item
    .scalar mine, from, size, apart, below
    .vector thread, low, high, first, second, least, most
    .flag falling
    id.thread mine
    mul mine, mine, lanes
    viota.u32 thread, mine, 1
    shl mine, mine, 2
    id.group item
next:
    fma from, item, 4096, mine
    vload.u32 first, [a + from]
    vload.u32 second, [a + from + 2048]
    mov size, 2
    vstore.u32 [keys + mine], first
    vstore.u32 [keys + mine + 2048], second
    barrier
next_size:
    shr apart, size, 1
    beq size, 0, next
    vand.u32 low, thread, apart
    vcmp.ne.u32 falling, low, 0
next_stage:
    sub below, apart, 1
    vand.u32 low, thread, below
    vmul.i32 low, low, -1
    vfma.u32 low, thread, 2, low
    vadd.u32 high, low, apart
    vgather.u32 first, [keys], low
    shr apart, apart, 1
    vgather.u32 second, [keys], high
    vmax.u32 most, first, second
    vmin.u32 least, first, second
    vmerge.u32 first, falling, most, least
    vmerge.u32 second, falling, least, most
    vscatter.u32 [keys], low, first
    vscatter.u32 [keys], high, second
    barrier
    bne apart, 0, next_stage
    shl size, size, 1
    ble size, 1024, next_size
    vload.u32 first, [keys + mine]
    vload.u32 second, [keys + mine + 2048]
    add item, item, groups
    vstore.u32 [out + from], first
    vstore.u32 [out + from + 2048], second
    blt item, items, next
.end
