/** Raft, after "In Search of an Understandable Consensus Algorithm". The rules of its Figure 2 are in Raft. */
@NullMarked
package dev.faultline.algorithms.raft;

import org.jspecify.annotations.NullMarked;
