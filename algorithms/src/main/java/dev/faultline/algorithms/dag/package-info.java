/** TEE-Rider and Bullshark, and the DAG that both build and order. */
@NullMarked
package dev.faultline.algorithms.dag;

import org.jspecify.annotations.NullMarked;
