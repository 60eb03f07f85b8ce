.const depth = 8
.const row = 512

.kernel read
    .shared ones, 16 * depth * row
    .scalar at, sum
    .vector sums, loaded[depth]
    vlen row / 4
    id.thread at
    fma at, at, depth * row, ones
    .rept depth, i
        vstore.u32 [at + i * row], 1
    .end
    loop laps
        .rept depth, i
            vload.u32 loaded[i], [at + i * row]
        .end
        .rept depth, i
            vadd.u32 sums, sums, loaded[i]
        .end
    endloop
    vreduce.add.u32 sum, sums
    atom.add.u32 _, [total], sum
.end
