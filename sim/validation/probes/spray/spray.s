; Runs of lanes take consecutive words at random places, or all go through the window in order.
; The H100's side is in tests/probes/chip_memory.cu.
.const lanes = 32
.const depth = 8
.const spread = 2654435761
.const words = op == "wide_load" ? 4 : 1
.const mask = ((1 << window_bits) - 1) / words & -max(run, 1)
.assert steps % depth == 0, "steps must be a multiple of 8"
.assert op != "wide_load" || run == 0, "wide loads go in order"

.kernel spray
    .scalar first, left, start[depth]
    .vector state, term, lane, sums, at[depth], loaded[depth]
    vlen lanes
    id.global first
    mul first, first, lanes
    viota.u32 state, first, 1
    .if run > 0
        vand.u32 lane, state, run - 1
        vshr.u32 state, state, log2(run)
        vfma.u32 state, state, spread, spread
        vfma.u32 term, state, 2, 1
        vshr.u32 at[0], state, 15
        vxor.u32 state, state, at[0]
        vmul.u32 state, state, spread
    .end
    vlen lanes * words
    mov left, steps / depth
next:
    .rept depth, i
        .if run == 0
            add first, first, groups * threads * lanes
            and start[i], first, mask
        .else
            vfma.u32 state, state, 1664525, term
            vshr.u32 at[i], state, 32 - window_bits
        .end
    .end
    .rept depth, i
        .if run == 0
            shl start[i], start[i], log2(4 * words)
        .elif run > 1
            vand.u32 at[i], at[i], mask
            vor.u32 at[i], at[i], lane
        .end
    .end
    .rept depth, i
        .if run == 0 && loads
            vload.u32 loaded[i], [data + start[i]]
        .elif run == 0
            vstore.u32 [data + start[i]], 1
        .elif loads
            vgather.u32 loaded[i], [data], at[i]
        .elif op == "store"
            vscatter.u32 [data], at[i], 1
        .else
            vatom.{op} _, [data], at[i], 1
        .end
    .end
    sub left, left, 1
    .rept loads ? depth : 0, i
        vadd.u32 sums, sums, loaded[i]
    .end
    bne left, 0, next
.end
