/** Tests any algorithm in simulation. A failed check is an AssertionError, so any test framework will do. */
@NullMarked
package dev.faultline.testkit;

import org.jspecify.annotations.NullMarked;
