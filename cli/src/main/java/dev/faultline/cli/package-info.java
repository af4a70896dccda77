/** The {@code faultline} command. */
@NullMarked
package dev.faultline.cli;

import org.jspecify.annotations.NullMarked;
