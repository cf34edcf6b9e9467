package dev.weir.learn.group;

import dev.weir.document.Match;
import dev.weir.learn.likeness.Profile;
import dev.weir.learn.selector.Candidate;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Matches that may be the new items of a list, or one that may be the new box around some fields.
 *
 * @param place where the first of them stands
 * @param selector gives null if there is none. Writing one is slow, so it waits until it is needed
 */
record Group(List<Match> members, Profile place, Supplier<@Nullable Candidate> selector) {}
