/** Practical Byzantine Fault Tolerance, by Castro and Liskov, with signatures. */
@NullMarked
package dev.faultline.algorithms.pbft;

import org.jspecify.annotations.NullMarked;
