package dev.faultline.results;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;

/** Puts a failure into words for the user. */
final class Failures {
    private Failures() {}

    static String describe(Throwable failure) {
        return switch (failure) {
            case AccessDeniedException denied -> "no permission for " + denied.getFile();
            case FileAlreadyExistsException taken -> taken.getFile() + " is in the way";
            default ->
                failure.getMessage() == null
                        ? failure.toString()
                        : failure.getMessage().strip();
        };
    }
}
