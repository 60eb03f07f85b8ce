; Binary hypervectors. The workload must have the parameters `dim` and `seed`.
.include "grid.s"

.const vector_bytes = divup(dim, 64) * 8
.const sum_bytes = dim * 4

; Where each kind of random vector starts among the seed's streams.
.const item_stream = 0 << 32
.const level_stream = 1 << 32
.const tie_stream = 2 << 32

; Fills `table` with `count` random items, sharing them out over the launch.
.macro make_items table, count
    .scalar index, at
    .hyper item
    for_each index, count
        hrand item, seed, index
        mul at, index, vector_bytes
        hstore [table + at], item
    end_each index
.end

; The same for level vectors. Each flips a few more of the first elements of one random vector,
; so neighbours are alike and the two ends differ in half of their elements.
.macro make_levels table, count
    .scalar index, at, flipped
    .hyper first, level
    hrand first, seed, level_stream
    for_each index, count
        mul flipped, index, dim / 2
        div flipped, flipped, count - 1
        hrange level, 0, flipped
        hbind level, level, first
        mul at, index, vector_bytes
        hstore [table + at], level
    end_each index
.end

; Turns `count` rows of 32-bit `sums` into their majority vectors.
.macro binarise vectors, sums, count
    .scalar index, at
    .hyper ties, vector
    .counter row
    hrand ties, seed, tie_stream
    for_each index, count
        mul at, index, sum_bytes
        cload row, [sums + at]
        cthreshold vector, row, ties
        mul at, index, vector_bytes
        hstore [vectors + at], vector
    end_each index
.end

; Reads the 16-bit symbol at `text` into the array `gram`, where gram[k] is the last k + 1 symbols:
; the gram one shorter, as it was a symbol ago, rotated and bound with the new item.
.macro next_symbol gram, text, table, n
    .scalar at
    load.u16 at, [text]+=2
    .rept n - 1, i
        hrotate gram[n - 1 - i], gram[n - 2 - i], 1
    .end
    mul at, at, vector_bytes
    hload gram[0], [table + at]
    .rept n - 1, i
        hbind gram[i + 1], gram[i + 1], gram[0]
    .end
.end

; Adds to `bundle` the `count` n-grams that start at `text`, which moves on past them.
.macro bundle_ngrams bundle, text, count, table, n
    .hyper gram[n]
    ble count, 0, done
    loop n - 1
        next_symbol gram, text, table, n
    endloop
    loop count
        next_symbol gram, text, table, n
        cadd bundle, gram[n - 1]
    endloop
done:
.end
