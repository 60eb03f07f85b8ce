; Each sample must see every correction before it, so one group goes through them all in one launch.
.include "retraining.s"

.kernel retrain
    hdim dim
    retrain sums, lengths, classes, encoded, labels, encoded.rows, epochs, misses, retrainers
.end
