/** What an algorithm or an application implements, and what the runtime offers it. */
@NullMarked
package dev.faultline.api;

import org.jspecify.annotations.NullMarked;
