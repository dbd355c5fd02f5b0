FROM python:3.14-slim
COPY . /source
RUN pip install --no-cache-dir "/source[cluster,gpu]" && rm -r /source \
    && useradd --create-home giron && install -d -o giron -m 700 /data /models
USER giron
ENV GIRON_HOME=/data HF_HOME=/models
VOLUME /data /models
EXPOSE 8765
ENTRYPOINT ["giron"]
CMD ["serve", "--host", "0.0.0.0", "--json-logs"]
