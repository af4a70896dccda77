/** Measures the faultline command and its peers under the same work; {@code docs/benchmarks.md} has the method. */
@NullMarked
package dev.faultline.benchmarks;

import org.jspecify.annotations.NullMarked;
