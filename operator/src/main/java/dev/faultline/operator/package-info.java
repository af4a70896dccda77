/** Runs Experiments as pods, and mirrors each run into its status. */
@NullMarked
package dev.faultline.operator;

import org.jspecify.annotations.NullMarked;
