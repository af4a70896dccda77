/** The built-in applications, each with its client emulator. */
@NullMarked
package dev.faultline.clients;

import org.jspecify.annotations.NullMarked;
