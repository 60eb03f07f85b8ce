; From numbers and records to binary hypervectors. N-grams and tables of levels are in hdc.s.
.include "hdc.s"

; Step `step` of `count`, from 0: no ones at the first step, and only ones at the last.
.macro thermometer vector, step, count
    .scalar filled
    mul filled, step, dim
    div filled, filled, count - 1
    hrange vector, 0, filled
.end

; Step `step` of `count` round a circle, for angles and times of day. The first half turn flips
; half of a random vector's elements, and the second flips them back in the same order.
.macro circular vector, step, count
    .scalar flipped, restored
    .hyper first
    mul flipped, step, dim / 2 * 2
    div flipped, flipped, count
    sub restored, flipped, dim / 2
    min flipped, flipped, dim / 2
    hrange vector, restored, flipped
    hrand first, seed, level_stream
    hbind vector, vector, first
.end

; The majority of key xor value over `count` fields. `fields` points at a byte for each, which picks
; its row of `values`, and moves on past them. Field i has row i modulo `key_count` of `keys`.
.macro encode_record vector, fields, count, keys, key_count, values
    .const width = count < 128 ? "i8" : count < 32768 ? "i16" : "i32"
    .scalar next_key, at
    .hyper key, value, ties
    .counter votes
    czero.{width} votes
    loop count / key_count
        mov next_key, keys
        loop key_count
            load.u8 at, [fields]+=1
            hload key, [next_key]+=vector_bytes
            mul at, at, vector_bytes
            hload value, [values + at]
            hbind key, key, value
            cadd votes, key
        endloop
    endloop
    hrand ties, seed, tie_stream
    cthreshold vector, votes, ties
.end

; The signs of `count` 16-bit numbers times a matrix of +-1. `numbers` points at them, and moves on
; past them. Number i weights row i modulo `row_count` of `matrix`.
.macro project vector, numbers, count, matrix, row_count
    .scalar next_row, weight
    .hyper row, ties
    .counter total
    czero.i32 total
    loop count / row_count
        mov next_row, matrix
        loop row_count
            load.i16 weight, [numbers]+=2
            hload row, [next_row]+=vector_bytes
            cadd total, row, weight
        endloop
    endloop
    hrand ties, seed, tie_stream
    cthreshold vector, total, ties
.end
