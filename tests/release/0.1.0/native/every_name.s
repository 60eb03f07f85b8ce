.kernel main
    .scalar value
    load.i32 value, [x]
    add value, value, step
    store.i32 [y], value
.end
