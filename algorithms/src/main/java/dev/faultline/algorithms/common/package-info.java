/** The parts that replication algorithms share. */
@NullMarked
package dev.faultline.algorithms.common;

import org.jspecify.annotations.NullMarked;
