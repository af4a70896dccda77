/** Encodings that are derived from records. */
@NullMarked
package dev.faultline.core.codec;

import org.jspecify.annotations.NullMarked;
