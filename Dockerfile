FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir "/source[cluster]" && rm -r /source \
    && useradd --create-home crisismark && install -d -o crisismark /data
USER crisismark
ENV CRISISMARK_HOME=/data HF_HOME=/data/hub
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["crisismark"]
CMD ["serve", "--host", "0.0.0.0"]
