/** Runs one replica of any algorithm, on any backend. */
@NullMarked
package dev.faultline.core.host;

import org.jspecify.annotations.NullMarked;
