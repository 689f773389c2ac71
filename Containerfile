# The image for the Indexed Job that `schedsim distribute --to kubernetes` prints:
#
#   podman build -t schedsim .
#
# It holds a program that is linked with GSL; docs/install.md says what that means for sharing it.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
COPY . /source
RUN cd /source && scripts/package && cp build/schedsim_*.deb /schedsim.deb

FROM ${BASE}
COPY --from=build /schedsim.deb /tmp/schedsim.deb
RUN apt-get update && \
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/schedsim.deb && \
    rm -rf /tmp/schedsim.deb /var/lib/apt/lists/*
WORKDIR /data
ENTRYPOINT ["schedsim"]
CMD ["--help"]
