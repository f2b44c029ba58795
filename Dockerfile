FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/fivefoot \
    && /opt/fivefoot/bin/pip install --no-cache-dir -c constraints.txt ".[postgres]"

FROM python:3.11-slim
RUN useradd --system --uid 10001 fivefoot && install -d -o fivefoot /data
COPY --from=build /opt/fivefoot /opt/fivefoot
ENV PATH=/opt/fivefoot/bin:$PATH PYTHONUNBUFFERED=1 HEALTH_PORT=8080
USER fivefoot
# The SQLite file is made in the working folder.
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import os, urllib.request as web; web.urlopen(f'http://127.0.0.1:{os.environ[\"HEALTH_PORT\"]}/health', timeout=5)"]
ENTRYPOINT ["fivefoot"]
CMD ["run"]
