/** Chained HotStuff and Jolteon: their rules, and the block tree and pacemaker that they share. */
@NullMarked
package dev.faultline.algorithms.chain;

import org.jspecify.annotations.NullMarked;
