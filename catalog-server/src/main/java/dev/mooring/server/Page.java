package dev.mooring.server;
import org.jspecify.annotations.Nullable;
import java.util.function.Function;
import java.util.List;
import java.util.Comparator;
import java.util.ArrayList;
import java.util.Optional;
import java.util.function.Supplier;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import org.apache.iceberg.exceptions.BadRequestException;

/**
 * Part of a listing. Its token is the last name, so it holds on any replica, and names that come
 * and go shift no other.
 */
record Page<T>(List<T> names, @Nullable String nextToken) {
  static <T> Page<T> of(Call call, Supplier<List<T>> listing, Function<T, String> key) {
    Optional<String> token = call.query("pageToken");
    int size = call.query("pageSize").map(Page::size).orElse(Integer.MAX_VALUE);
    Optional<String> after = token.filter(text -> !text.isEmpty()).map(Page::lastName);
    List<T> rest =
        listing.get().stream()
            .filter(name -> after.isEmpty() || key.apply(name).compareTo(after.get()) > 0)
            .sorted(Comparator.comparing(key))
            .toList();
    // Iceberg's builders ask contains(null), on which an immutable list may throw.
    if (token.isEmpty() || rest.size() <= size) {
      return new Page<>(new ArrayList<>(rest), null);
    }
    // The mark keeps the token of an empty name from being empty, which means the first page.
    byte[] last = (">" + key.apply(rest.get(size - 1))).getBytes(UTF_8);
    return new Page<>(
        new ArrayList<>(rest.subList(0, size)),
        Base64.getUrlEncoder().withoutPadding().encodeToString(last));
  }

  private static int size(String text) {
    if (!text.matches("[1-9]\\d{0,17}")) {
      throw new BadRequestException("Parameter pageSize must be a whole number of at least 1");
    }
    return (int) Math.min(Integer.MAX_VALUE, Long.parseLong(text));
  }

  private static String lastName(String token) {
    String last =
        token.matches("P[\\w-]+") && token.length() % 4 != 1
            ? new String(Base64.getUrlDecoder().decode(token), UTF_8)
            : "";
    if (!last.startsWith(">")) {
      throw new BadRequestException("Parameter pageToken is not one that this server gave out");
    }
    return last.substring(1);
  }
}
