/** Signatures, and the tags of trusted counters. */
@NullMarked
package dev.faultline.core.crypto;

import org.jspecify.annotations.NullMarked;
