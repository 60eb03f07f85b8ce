; Each step adds 1 to x, and a compare decides on the next. The H100's side is in
; tests/probes/control.cu.
.kernel control
    .scalar step
    .vector x, first, second, word
    .shared near, 1024
    .flag more
    vlen 32
    viota.u32 word, 0, 8
next:
    .if op == "count"
        add step, step, 1
        vfma.u32 x, x, 1, 1
        blt step, steps, next
    .elif op == "data_branch"
        fma step, step, 1, 1
        blt step, steps, next
        vmov.u32 x, step
    .elif op == "vote"
        vfma.u32 x, x, 1, 1
        vcmp.lt.u32 more, x, steps
        bany more, next
    .elif op == "two_memories"
        add step, step, 1
        vload.strided.u32 first, [near], 32
        vadd.u32 second, first, word
        vmul.u32 second, second, 1
        vgather.u32 second, [far], second
        vadd3.u32 first, first, second, 1
        vadd.u32 x, x, first
        blt step, steps, next
    .else
        add step, step, 32
        .rept 32
            vcmp.lt.u32 more, x, steps
            vfma.u32 x, x, 1, 1 if more
        .end
        blt step, steps, next
    .end
    vlen 1
    vstore.u32 [out], x
.end
