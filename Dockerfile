FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# The same files as a tarball install, with the lock file's versions of the packages needed at run time.
RUN npm pack --pack-destination /tmp \
  && mkdir /app \
  && tar -xzf /tmp/lastword-*.tgz -C /app --strip-components=1 \
  && cp package-lock.json /app \
  && npm ci --prefix /app --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
COPY --from=build /app /app
RUN ln -s /app/bin/lastword.js /usr/local/bin/lastword && install -d -o node -g node /data
# Listening beyond loopback means team mode: sign-in and ingest keys.
ENV HOST=0.0.0.0 DATA_DIR=/data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 4318 4317
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT || 4318}/api/health`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["lastword"]
