; Microscaling (MX): each block of 32 values shares a power-of-two scale. The workload defines `type`,
; the elements' type (i8 for MXINT8), and `emax`, the exponent of that type's largest value.
.include "grid.s"

.const mx_block = 32
.const mx_span = 256            ; elements that a thread takes at a time
.const mx_nan = 0xFF
.const mx_magnitude = 0x7FFFFFFF    ; without its sign, an f32 is in the order of its bits

; Opens a loop, to be closed by `end_each index`, over spans of `lines` lines of `length` elements.
; It sets the vector length, and gives each lane the number of its block in `blocks`.
.macro mx_for_each index, line, first, lanes, blocks, lines, length
    .const spans = max(divup(length, mx_span), 1)
    vlen mx_span
    viota.i32 blocks, 0, 1
    vshr.i32 blocks, blocks, log2(mx_block)
    for_each index, length > 0 ? lines * spans : 0
        div line, index, spans
        mod first, index, spans
        mul first, first, mx_span
        sub lanes, length, first
        min lanes, lanes, mx_span
        vlen lanes
.end

; The address of the scale of element `first` of a line.
.macro mx_scale_address at, scales, line, first, length
    shr at, first, log2(mx_block)
    fma at, line, divup(length, mx_block), at
    add at, at, scales
.end

; From the bits of each block's largest magnitude, its E8M0 `scale` and the `factor` 1 / scale.
; An f32's exponent field is its floor(log2) + 127, as E8M0 has it.
.macro mx_choose_scale scale, factor, largest
    .flag spoilt                                ; by an infinity or a NaN; the factor is then 0
    vshr.i32 scale, largest, 23
    vcmp.eq.i32 spoilt, scale, 0xFF
    vsub.i32 scale, scale, emax
    vmax.i32 scale, scale, 0
    vsub.i32 factor, 254, scale
    vcvt.u8.i32 factor, factor
    vcvt.f32.e8m0 factor, factor
    vmov.f32 factor, 0 if spoilt
    vmov.i32 scale, mx_nan if spoilt
    vcvt.u8.i32 scale, scale
.end

; Turns f32 values into their codes.
.macro mx_encode values, factor
    .flag spoilt
    vcmp.eq.f32 spoilt, factor, 0
    vmul.f32 values, values, factor
    vmov.f32 values, 0 if spoilt
    .if type == "i8"                            ; in 64ths
        vmul.f32 values, values, 64
        vround.f32 values, values
        .flag top                               ; at the largest scale, -2 would stand for -inf
        vcmp.lt.f32 top, factor, 1e-38
        vmax.f32 values, values, -127 if top
    .end
    vcvt.sat.{type}.f32 values, values
.end

; Quantises a matrix of f32 with blocks along its rows. A row's last block may be short.
.macro mx_quantize_rows codes, scales, from, rows, columns
    .scalar index, row, first, lanes, count, padded, element, at
    .vector blocks, values, largest, scale, factor
    mx_for_each index, row, first, lanes, blocks, rows, columns
        divup count, lanes, mx_block
        mul padded, count, mx_block
        vlen padded
        vmov.f32 values, 0
        vlen lanes
        fma element, row, columns, first
        fma at, element, 4, from
        vload.f32 values, [at]
        vlen padded
        vand.i32 largest, values, mx_magnitude
        vrows.max.i32 largest, largest, mx_block
        vlen count
        mx_choose_scale scale, factor, largest
        mx_scale_address at, scales, row, first, columns
        vstore.u8 [at], scale
        vlen lanes
        vshuffle.f32 factor, factor, blocks
        mx_encode values, factor
        vstore.u8 [codes + element], values
    end_each index
.end

; The same with blocks down the columns, and a row of scales for each column. Each lane has a
; block of its own, so that memory is still read along the rows.
.macro mx_quantize_columns codes, scales, from, rows, columns
    .const width = 32
    .scalar index, row, column, height, lanes, element, at
    .vector values, largest, scale, factor
    for_each index, divup(rows, mx_block) * divup(columns, width)
        div row, index, divup(columns, width)
        mod column, index, divup(columns, width)
        mul row, row, mx_block
        mul column, column, width
        sub height, rows, row
        min height, height, mx_block
        sub lanes, columns, column
        min lanes, lanes, width
        vlen lanes
        fma element, row, columns, column
        fma at, element, 4, from
        vmov.i32 largest, 0
        loop height
            vload.f32 values, [at]+=columns * 4
            vand.i32 values, values, mx_magnitude
            vmax.i32 largest, largest, values
        endloop
        mx_choose_scale scale, factor, largest
        mx_scale_address at, scales, column, row, rows
        vstore.strided.u8 [at], scale, divup(rows, mx_block)
        fma at, element, 4, from
        loop height
            vload.f32 values, [at]+=columns * 4
            mx_encode values, factor
            vstore.u8 [codes + element]+=columns, values
        endloop
    end_each index
.end

; The f32 values that codes and scales stand for.
.macro mx_dequantize to, codes, scales, lines, length
    .scalar index, line, first, lanes, count, at
    .vector blocks, values, scale
    mx_for_each index, line, first, lanes, blocks, lines, length
        divup count, lanes, mx_block
        vlen count
        mx_scale_address at, scales, line, first, length
        vload.e8m0 scale, [at]
        vcvt.f32.e8m0 scale, scale
        vlen lanes
        vshuffle.f32 scale, scale, blocks
        fma at, line, length, first
        vload.{type} values, [codes + at]
        vcvt.f32.{type} values, values
        .if type == "i8"
            vmul.f32 values, values, 1.0 / 64
        .end
        vmul.f32 values, values, scale
        fma at, at, 4, to
        vstore.f32 [at], values
    end_each index
.end
