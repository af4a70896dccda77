/** The processes of the peers: replicas of a counter, and a client that loads them. */
@NullMarked
package dev.faultline.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
