; A text is the majority of its n-grams, and a sentence belongs to the nearest language.
; With integer classes, neither the texts nor the sentences are thresholded.
.include "faults.s"
.include "search.s"

; Each group keeps a small item memory in shared memory. A large one stays where it is.
.const staged = items.bytes <= 64 << 10
.if staged
    .shared table, items.bytes
.else
    .const table = items
.end

.macro begin
    hdim dim
    .if staged
        stage table, items, items.bytes
    .end
.end

; Finds the first symbol of text number `index`, and how many n-grams it has.
.macro locate first, count, starts, index
    .scalar at
    mul at, index, 8
    load.i64 first, [starts + at]
    load.i64 count, [starts + 8 + at]
    sub count, count, first
    sub count, count, n - 1
.end

.kernel items
    hdim dim
    make_items items, alphabet
.end

; The threads of a row of groups each bundle a slice of one language, and add it to that one's sums.
.kernel train
    .scalar language, text, count, slices, slice, length, at
    .counter bundle
    begin
    id.y language
    locate text, count, train_starts, language
    id.total slices
    div slices, slices, classes
    id.global slice
    mod slice, slice, slices
    divup length, count, slices
    mul at, slice, length
    sub count, count, at
    min count, count, length
    add text, text, at
    fma text, text, 2, train_text
    czero.i32 bundle
    bundle_ngrams bundle, text, count, table, n
    mul at, language, sum_bytes
    catom.add [sums + at], bundle
.end

.kernel binarise
    hdim dim
    binarise class_vectors, sums, classes
.end

.kernel measure
    hdim dim
    measure lengths, sums, classes
.end

.kernel faults
    hdim dim
    .if item_faults > 0
        flip_bits items, alphabet, item_faults, item_fault_stream
    .end
    flip_classes class_vectors, sums, classes, class_faults, integer_classes
.end

.kernel test
    .scalar index, text, count, nearest, at
    .hyper ties, query
    .counter bundle
    begin
    hrand ties, seed, tie_stream
    for_each index, sentences
        locate text, count, test_starts, index
        fma text, text, 2, test_text
        ; Narrow counters take fewer beats, and are enough for all but huge sentences.
        blt count, 32768, narrow
        czero.i32 bundle
        jump ready
narrow:
        czero.i16 bundle
ready:
        bundle_ngrams bundle, text, count, table, n
        .if integer_classes
            search_cosine nearest, bundle, "counter", sums, lengths, classes
        .else
            cthreshold query, bundle, ties
            hsearch nearest, _, query, [class_vectors], classes
        .end
        mul at, index, 4
        store.i32 [predictions + at], nearest
    end_each index
.end
