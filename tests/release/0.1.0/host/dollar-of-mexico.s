; Kanerva's analogy. A country is the majority of three role xor filler pairs. The xor of two
; countries maps each filler of one to a noisy copy of the other's, and a search cleans that up.
.include "hdc.s"

; The item memory: three roles, then the name, capital and currency of each country.
.const roles = 3
.const usa = 3
.const dollar = 5
.const mexico = 6

.macro load_item vector, index
    hload vector, [items + index * vector_bytes]
.end

.macro country record, first_filler
    .hyper pair[roles], filler
    .rept roles, role
        load_item pair[role], role
        load_item filler, first_filler + role
        hbind pair[role], pair[role], filler
    .end
    hmajority record, pair[0], pair[1], pair[2]
.end

.kernel items
    hdim dim
    make_items items, items.rows
.end

.kernel ask
    .hyper here, there, question
    .scalar nearest
    hdim dim
    country here, usa
    country there, mexico
    load_item question, dollar
    hbind question, question, here
    hbind question, question, there
    hstore [query], question
    hsearch nearest, _, question, [items], items.rows
    store.i32 [answer], nearest
.end
