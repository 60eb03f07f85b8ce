; Blind kernels that multiply signed bytes on the tile unit.
.const pitch = 144
.shared weights, 32 * pitch
.shared rows, 16 * 16 * pitch

; Four rows of 128 bytes, 16 bytes a lane on the card, are 8 bytes in each of 64 lanes here.
.macro run.int8_layer item
    .scalar warp, mine, from, to
    .vector row, places, words[4]
    .tile_x xs[4]
    .tile_y ys[8]
    .tile_z zs[4]
    vlen 64
    tenable
    tshape 16, 8, 32
    viota.i32 places, 0, 1
    vshr.i32 row, places, 4
    vfma.i32 places, row, 2, places
    id.thread warp
    bge warp, 8, staged
    fma from, warp, 512, b
    vload.u64 words[0], [from]
    fma to, warp, 4 * pitch, weights
    vscatter.u64 [to], places, words[0]
staged:
    barrier
    fma mine, warp, 16 * pitch, rows
next:
    place from, item, 512, a
    .rept 4, i
        vload.u64 words[i], [from + 512 * i]
    .end
    .rept 4, i
        vscatter.u64 [mine + 4 * pitch * i], places, words[i]
    .end
    .rept 4, j
        tzero zs[j]
    .end
    .rept 5, k
        .if k < 4
            tload.i8 xs[k], [mine + 32 * k], pitch
        .end
        .rept 4, j
            .if k < 4
                tload.transposed.i8 ys[k % 2 * 4 + j], [weights + 8 * pitch * j + 32 * k], pitch
            .end
            .if k > 0
                tmma.i32 zs[j], xs[k - 1], ys[(k - 1) % 2 * 4 + j]
            .end
        .end
    .end
    place to, item, 512, out
    .rept 4, j
        tstore.i32 [to + 32 * j], zs[j], 128
    .end
    add item, item, warps
    blt item, items, next
.end

.const row_bytes = 80
.shared taps, 128 * row_bytes

.macro run.convolution item
    .scalar warp, mine, from, to, tap, at_x, at_y
    .vector row, places, words[3]
    .tile_x xs[2]
    .tile_y ys[4]
    .tile_z zs[2]
    vlen 64
    tenable
    tshape 16, 8, 32
    viota.i32 places, 0, 1
    vshr.i32 row, places, 3
    vfma.i32 places, row, 2, places
    id.thread warp
    fma from, warp, 512, b
    vload.u64 words[0], [from]
    fma to, warp, 8 * row_bytes, taps
    vscatter.u64 [to], places, words[0]
    barrier
    fma mine, warp, 24 * row_bytes, rows
next:
    place from, item, 256, a
    .rept 3, i
        vload.u64 words[i], [from + 512 * i]
    .end
    .rept 3, i
        vscatter.u64 [mine + 8 * row_bytes * i], places, words[i]
    .end
    mov tap, 0
    mov at_y, taps
    tzero zs[0]
    tzero zs[1]
next_tap:
    add at_x, mine, tap
    add tap, tap, row_bytes
    .rept 2, k
        tload.transposed.i8 ys[2 * k], [at_y + 32 * k], row_bytes
        tload.i8 xs[k], [at_x + 32 * k], row_bytes
        tload.transposed.i8 ys[2 * k + 1], [at_y + 32 * k + 8 * row_bytes], row_bytes
    .end
    add at_y, at_y, 16 * row_bytes
    .rept 4, i
        tmma.i32 zs[i % 2], xs[i / 2], ys[i]
    .end
    blt tap, 8 * row_bytes, next_tap
    place to, item, 256, out
    add item, item, warps
    .rept 2, j
        tstore.i32 [to + 32 * j], zs[j], 64
    .end
    blt item, items, next
.end
