package dev.mooring.rest;

import dev.mooring.spi.CheckingStore.Registration;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Metadata;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.Pointer;
import dev.mooring.spi.RenamingStore.Rename;
import dev.mooring.spi.Swap;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.ImmutableRegisterTableRequest;
import org.apache.iceberg.rest.requests.ImmutableRegisterViewRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;

/** Registers, renames and drops tables and views. The protocol takes no condition on these. */
final class RestNames {
  private final RestService server;
  private final RestPointers pointers;
  private final RestWriter writer;

  RestNames(RestService server, RestPointers pointers, RestWriter writer) {
    this.server = server;
    this.pointers = pointers;
    this.writer = writer;
  }

  Outcome register(Registration registration) {
    TableIdentifier name = registration.name();
    boolean isTable = registration.kind() == Kind.TABLE;
    RestCall call = isTable ? tableCall(registration) : viewCall(registration);
    return writer.send(
        RestWrite.of(registration.id(), call, Rejections::ofCreate)
            .withSuccess(
                reply ->
                    Outcome.applied(isTable ? pointers.table(name, reply) : pointers.view(reply))));
  }

  Outcome rename(Rename rename) {
    Kind kind = rename.expected().kind();
    String what = "rename " + rename.from() + " to " + rename.to();
    RenameTableRequest request =
        RenameTableRequest.builder().withSource(rename.from()).withDestination(rename.to()).build();
    RestCall call =
        kind == Kind.TABLE
            ? RestCall.to(Endpoint.V1_RENAME_TABLE, server.paths().rename(), what, request)
            : RestCall.to(Endpoint.V1_RENAME_VIEW, server.paths().renameView(), what, request);
    return sendIfAsExpected(
        rename.from(),
        rename.expected(),
        RestWrite.of(rename.id(), call, Rejections.ofRename(kind)));
  }

  Outcome drop(Swap.Drop drop) {
    RestWrite write =
        RestWrite.of(
            drop.id(),
            call(drop),
            // The engine takes a conflict over a pointer that it never saw for a free name.
            reply ->
                reply.status() == 409 && drop.expected().isUnseen()
                    ? Outcome.refused(Rejections.failed(reply))
                    : Rejections.ofChange(drop.kind()).apply(reply));
    return sendIfAsExpected(drop.name(), drop.expected(), write);
  }

  private Outcome sendIfAsExpected(TableIdentifier name, Pointer expected, RestWrite write) {
    if (expected.isUnseen()) {
      return writer.send(write);
    }
    // A server may put a rename off because a commit came first, so a resend needs only the UUID.
    boolean isAsExpected =
        pointers
            .load(name, expected.kind())
            .filter(
                now ->
                    now.location().equals(expected.location())
                        || (writer.isUnsettled(write) && hasSameUuid(now, expected)))
            .isPresent();
    return isAsExpected
        ? writer.send(write.withResend(RestWrite.Resend.IF_ASKED))
        : Outcome.conflict();
  }

  private static boolean hasSameUuid(Pointer one, Pointer other) {
    Optional<String> uuid = one.metadata().map(Metadata::uuid);
    return uuid.isPresent() && uuid.equals(other.metadata().map(Metadata::uuid));
  }

  private RestCall call(Swap.Drop drop) {
    TableIdentifier name = drop.name();
    RestCall call =
        drop.kind() == Kind.VIEW
            ? RestCall.to(Endpoint.V1_DELETE_VIEW, server.paths().view(name), "drop view " + name)
            : RestCall.to(
                Endpoint.V1_DELETE_TABLE, server.paths().table(name), "drop table " + name);
    // Some servers, such as Lakekeeper, purge unless they are told not to.
    return call.withQuery("purgeRequested", Boolean.toString(drop.purge()));
  }

  private RestCall tableCall(Registration table) {
    return RestCall.to(
        Endpoint.V1_REGISTER_TABLE,
        server.paths().register(table.name().namespace()),
        "register table " + table.name(),
        ImmutableRegisterTableRequest.builder()
            .name(table.name().name())
            .metadataLocation(table.location())
            .overwrite(table.overwrite())
            .build());
  }

  private RestCall viewCall(Registration view) {
    return RestCall.to(
        Endpoint.V1_REGISTER_VIEW,
        server.paths().registerView(view.name().namespace()),
        "register view " + view.name(),
        ImmutableRegisterViewRequest.builder()
            .name(view.name().name())
            .metadataLocation(view.location())
            .build());
  }
}
