/** Copies a run's result out of a cluster. */
@NullMarked
package dev.faultline.cli.fetch;

import org.jspecify.annotations.NullMarked;
