; The H100's side is in tests/probes/blind. Each kernel has the card's order of accesses, and an
; integer product wherever the card makes a 64-bit address for each lane.
.include "grid.s"
.include "streams.s"
.include "scattered.s"
.include "arithmetic.s"
.include "tensor-cores.s"
.include "hypervectors.s"

.const lanes = 32
.const warps = groups * threads

; The address of an item of so many words.
.macro place at, item, words, buffer
    mul at, item, words
    fma at, at, 4, buffer
.end

.kernel test
    .scalar item
    vlen lanes
    id.global item
    run.{kernel} item
    barrier
.end

.kernel checksum
    .scalar chunk, at, sum
    .vector words, weights, sums
    vlen 256
    for_each chunk, out.size / 256
        fma at, chunk, 512, 1
        viota.u32 weights, at, 2
        mul at, chunk, 1024
        vload.u32 words, [out + at]
        vfma.u32 sums, words, weights, sums
    end_each chunk
    vreduce.add.u32 sum, sums
    atom.add.u32 _, [total], sum
.end
