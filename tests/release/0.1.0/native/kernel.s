; Packs each sequence of three symbols into one hypervector, then recalls the middle symbol from it.
; `hdcsim show instructions` lists every instruction.

; for_each, which shares a loop out over the threads, comes from the library.
.include "grid.s"

.const vector_bytes = divup(dim, 64) * 8

; Loads the item of the symbol at `place` in the sequence, rotated to mark that place.
; A buffer's name is its address, and offsets are in bytes.
.macro placed_item vector, sequence, place
    .scalar at
    load.i32 at, [sequence + 4 * place]
    mul at, at, vector_bytes
    hload vector, [items + at]
    hrotate vector, vector, place
.end

.kernel recall
    ; Names for registers.
    .scalar index, sequence, at, nearest
    .hyper first, middle, last, code
    hdim dim
    for_each index, sequences.rows
        fma sequence, index, 3 * 4, sequences
        placed_item first, sequence, 0
        placed_item middle, sequence, 1
        placed_item last, sequence, 2
        ; A majority resembles each of its parts.
        hmajority code, first, middle, last
        mul at, index, vector_bytes
        hstore [codes + at], code

        ; Undoing the middle's rotation leaves a noisy copy of its item, which a search cleans up.
        hrotate code, code, -1
        hsearch nearest, _, code, [items], symbols
        mul at, index, 4
        store.i32 [recalled + at], nearest
    end_each index
.end
