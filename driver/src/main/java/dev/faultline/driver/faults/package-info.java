/** From a schedule, live edits and time to the conditions that each node must be under. */
@NullMarked
package dev.faultline.driver.faults;

import org.jspecify.annotations.NullMarked;
