; Classification. The SIMD pipes encode, atomics merge the class sums of all threads, and the tile
; unit compares blocks of queries with blocks of binary classes. Integer classes are searched by cosine.
.include "encodings.s"
.include "faults.s"
.include "retraining.s"

.macro encode vector, samples, index
    .scalar values
    .if encoder == "projection"
        fma values, index, features * 2, samples
        project vector, values, features, id_vectors, ids
    .else
        fma values, index, features, samples
        encode_record vector, values, features, id_vectors, ids, level_vectors
    .end
.end

.kernel items
    hdim dim
    .if make_ids
        make_items id_vectors, ids
    .end
    .if make_level_vectors
        make_levels level_vectors, levels
    .end
.end

.kernel train
    .scalar index, at
    .hyper sample
    .counter bipolar
    hdim dim
    for_each index, train_levels.rows
        encode sample, train_levels, index
        .if epochs > 0
            mul at, index, vector_bytes
            hstore [encoded + at], sample
        .end
        .if first_pass
            czero.i8 bipolar
            cadd bipolar, sample
            mul at, index, 4
            load.i32 at, [labels + at]
            mul at, at, sum_bytes
            catom.add [sums + at], bipolar
        .end
    end_each index
.end

.kernel measure
    hdim dim
    measure lengths, sums, classes
.end

.kernel retrain
    hdim dim
    retrain sums, lengths, classes, encoded, labels, encoded.rows, epochs, misses, retrainers
.end

.kernel binarise
    hdim dim
    binarise class_vectors, sums, classes
.end

.kernel faults
    hdim dim
    .if item_faults > 0
        flip_bits id_vectors, ids, item_faults, item_fault_stream
        flip_bits level_vectors, level_vectors.rows, item_faults, level_fault_stream
    .end
    flip_classes class_vectors, sums, classes, class_faults, integer_classes
.end

.kernel encode
    .scalar index, at
    .hyper query
    hdim dim
    for_each index, queries.rows
        encode query, test_levels, index
        mul at, index, vector_bytes
        hstore [queries + at], query
    end_each index
.end

.kernel search_cosine
    .scalar index, at, winner
    .hyper query
    hdim dim
    for_each index, queries.rows
        mul at, index, vector_bytes
        hload query, [queries + at]
        search_cosine winner, query, "hyper", sums, lengths, classes
        mul at, index, 4
        store.i32 [predictions + at], winner
    end_each index
.end

; A 1-bit multiply counts equal bits. With the classes as X and the queries as Y, each row of the
; product is one class's score for every query, so the lanes keep a running best for each query.
.kernel search
    .scalar index, first, width, class, height, at, element
    .vector best, winner, score
    .flag better
    tenable
    for_each index, divup(queries.rows, block)
        mul first, index, block
        sub width, queries.rows, first
        min width, width, block
        vlen width
        vmov.i32 best, -1
        tshape block, width, dim
        mul at, first, vector_bytes
        tload.transposed.b1 y0, [queries + at], vector_bytes
        mov class, 0
        loop divup(classes, block)
            sub height, classes, class
            min height, height, block
            tshape height, width, dim
            mul at, class, vector_bytes
            tload.b1 x0, [class_vectors + at], vector_bytes
            tzero z0
            tmma.i32 z0, x0, y0
            mov element, 0
            loop height
                tget.i32 score, z0, element
                vcmp.gt.i32 better, score, best     ; strictly, so the lowest class wins a tie
                vmov.i32 best, score if better
                vmov.i32 winner, class if better
                add element, element, width
                add class, class, 1
            endloop
        endloop
        mul at, first, 4
        vstore.i32 [predictions + at], winner
    end_each index
    tdisable
.end
