/** MinBFT, from "Efficient Byzantine Fault-Tolerance" by Veronese and others. */
@NullMarked
package dev.faultline.algorithms.minbft;

import org.jspecify.annotations.NullMarked;
