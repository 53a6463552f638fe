# One image for the service, the workers and the reference agent. docs/workers.md says how they are run.
FROM node:22-bookworm AS build
WORKDIR /opt/sidetone
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts && npm rebuild better-sqlite3
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
COPY --from=build /opt/sidetone/package.json /opt/sidetone/package.json
COPY --from=build /opt/sidetone/node_modules /opt/sidetone/node_modules
COPY --from=build /opt/sidetone/dist /opt/sidetone/dist
COPY --from=build /opt/sidetone/audio-fixtures /opt/sidetone/audio-fixtures
COPY --from=build /opt/sidetone/packs /opt/sidetone/packs
COPY --from=build /opt/sidetone/schemas /opt/sidetone/schemas
# A new volume takes the owner of the folder that it is mounted on.
RUN chmod +x /opt/sidetone/dist/app/cli/bin.js \
  && ln -s /opt/sidetone/dist/app/cli/bin.js /usr/local/bin/sidetone \
  && install -d -o node -g node /data /cache
USER node
ENV SIDETONE_CACHE=/cache
WORKDIR /data
CMD ["sidetone", "--help"]
